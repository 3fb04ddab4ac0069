site_name: Fences
theme:
  name: mkdocs
  user_color_mode_toggle: true
  custom_dir: overrides
  # It would be fetched from another site.
  highlightjs: false
extra_javascript:
  - https://example.org/skewlab/embed.js
