title: Spike and slab, checked
author: The ebmt contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, build, tests, ".*", "**.ipynb_checkpoints"]
execute:
  execute_notebooks: cache
  timeout: 900
  stderr_output: error
parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]
html:
  extra_footer: >-
    A companion to I. Castillo and É. Roquain, <em>On spike and slab empirical Bayes multiple
    testing</em>, Annals of Statistics 48(5), 2020. It is not the work of the paper's authors.
sphinx:
  local_extensions: {bookenv: book/_ext}  # puts that folder on the path
  recursive_update: true
  config:
    # In place of Jupyter Book's own list, whose Thebe throws a script error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments  # unused, but Jupyter Book sets its option
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_proof
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - bookenv
      - preexecute
      - downloads
      - explicit
      - previews
      - resultindex
      - sitewheel
      - unbroken
    nb_execution_raise_on_error: true
    nb_render_markdown_format: myst
    nb_merge_streams: true
    myst_ref_domains: [std]
    # A link such as (guarded) names both a label and the file beside it. The label wins.
    suppress_warnings: [myst.domains, myst.xref_ambiguous]
    html_static_path: [book/_static]
    html_css_files: [ebmt.css, tables.css, overlays.css]
    html_js_files:
      - mathjax-options.js
      - [navigation.js, {defer: defer}]
      - [wide.js, {defer: defer}]
      - [figures.js, {defer: defer}]
      - [statements.js, {defer: defer}]  # written by previews.py
      - [previews.js, {defer: defer}]
      - [search.js, {defer: defer}]
    html_title: Spike and slab, checked
    # Without this there are two search boxes, and a phone has no menu.
    html_theme_options: {navbar_persistent: []}
    copybutton_prompt_text: '>>> |\.\.\. |\$ '
    copybutton_prompt_is_regexp: true
    # Searches that one section answers best, by its page and its heading's id.
    search_topics:
      book/manual/p_values: [p-values, p-value, p values]
      book/manual/inputs#t-statistics: [t statistics, t-statistics, degrees of freedom]
      book/manual/q_values: [q-values, q-value, q values]
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_use_ivar: true
