"""The options that `lessons grade` and `pytest --nbval` share, each with its value and its help."""

OPTIONS = {
    "--gradebook": ("FILE", "write a CSV row for every hand-in"),
    "--reports": ("FOLDER", "write feedback sheets and a class page"),
    "--json": ("FILE", "write the gradebook's rows as JSON, with each exercise's card"),
    "--zip-encoding": ("NAME", "the code page of names in a Windows zip, e.g. cp852"),
}
