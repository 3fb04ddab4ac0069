INHERIT: mkdocs.yml
markdown_extensions:
  - pymdownx.superfences:
      custom_fences:
        - name: skewlab
          class: skewlab
          format: !!python/name:pymdownx.superfences.fence_code_format
