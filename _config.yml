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
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx_proof
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  local_extensions:
    bookenv: book/_ext
    downloads: book/_ext
    preexecute: book/_ext
    resultindex: book/_ext
  recursive_update: true
  config:
    nb_execution_raise_on_error: true
    nb_render_markdown_format: myst
    nb_merge_streams: true
    myst_ref_domains: [std]
    html_static_path: [book/_static]
    html_css_files: [ebmt.css]
    html_js_files: [ebmt.js]
    html_title: Spike and slab, checked
    # Without this there are two search boxes, and a phone has no menu.
    html_theme_options: {navbar_persistent: []}
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_use_ivar: true
