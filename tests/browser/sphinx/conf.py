from pygments.lexers.data import YamlLexer

extensions = ["myst_parser"]
html_js_files = ["https://example.org/skewlab/embed.js"]


def setup(app):
    app.add_lexer("skewlab", YamlLexer)
