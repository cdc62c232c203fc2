"""From a lesson's source to what students get: notebooks, catalogues and the browser site."""
