site_name: Fences
theme:
  name: mkdocs
  # It would be fetched from another site.
  highlightjs: false
extra_javascript:
  - !ENV EMBED_SCRIPT
