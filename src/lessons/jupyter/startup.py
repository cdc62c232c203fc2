# `lessons start` has each new kernel run this file, so that even its first error comes in words.
# It runs among the learner's variables, and binds no name there.
if __import__("importlib.util").util.find_spec("lessons"):
    __import__("lessons").jupyter.kernel.use_the_notebooks_language()
