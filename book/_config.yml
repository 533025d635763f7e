title: Debias-CLR, recomputed
author: the Debias-CLR compendium
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, public]
execute:
  execute_notebooks: "off"  # Snakemake has run them.
bibtex_bibfiles: [references.bib]
parse:
  myst_enable_extensions: [colon_fence, dollarmath, substitution]
sphinx:
  config:
    extensions:  # Jupyter Book's own, less those that would reach for the network.
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - sphinx-mathjax-offline
    myst_heading_anchors: 2
    bibtex_default_style: unsrt
    bibtex_reference_style: label
    nb_render_markdown_format: myst
    html_show_copyright: false
