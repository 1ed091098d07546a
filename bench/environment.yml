name: terracast-bench
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2.*
  - scipy
  - pandas
  - scikit-learn
  - lightgbm
  - pytorch-cpu
  - statsmodels
  - statsforecast
  - astropy-base
  - verde=1.9
  - gmt=6
  - sqlite>=3.37 # otherwise the solver takes one that GMT cannot load
