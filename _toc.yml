format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/start/model
      - file: book/start/symbols
      - file: book/start/explore
      - file: book/start/evidence
      - file: book/start/certificates
      - file: book/start/algebra
      - file: book/start/map
      - file: book/start/constants
      - file: book/start/other_slabs
      - file: book/start/errata
  - caption: The mathematics
    chapters:
      - file: book/tools/index
        sections: [{glob: book/tools/*}]
      - file: book/values/index
        sections: [{glob: book/values/*}]
      - file: book/thresholds/index
        sections: [{glob: book/thresholds/*}]
      - file: book/moments/index
        sections: [{glob: book/moments/*}]
      - file: book/concentration/index
        sections: [{glob: book/concentration/*}]
      - file: book/fdr/index
        sections: [{glob: book/fdr/*}]
      - file: book/lower_bound/index
        sections: [{glob: book/lower_bound/*}]
      - file: book/mci/index
        sections: [{glob: book/mci/*}]
      - file: book/sc/index
        sections: [{glob: book/sc/*}]
  - caption: Experiments
    chapters:
      - file: book/experiments/index
        sections: [{glob: book/experiments/*}]
  - caption: Using ebmt
    chapters:
      - file: book/manual/install
      - file: book/manual/tutorial
      - file: book/manual/procedures
      - file: book/manual/guarded
      - file: book/manual/inputs
      - file: book/manual/p_values
      - file: book/manual/null
      - file: book/manual/tables
      - file: book/manual/q_values
      - file: book/manual/effects
      - file: book/manual/priors
      - file: book/manual/other_packages
      - file: book/manual/simulation
      - file: book/manual/error_rates
      - file: book/manual/own_slab
      - file: book/manual/own_lemma
      - file: book/manual/api
      - file: book/manual/performance
      - file: book/manual/development
