# The peers, for the Python scripts here: micromamba create -f bench/environment.yml
name: perceptron-peers
channels: [conda-forge]
dependencies: [scikit-learn, mlpack, pandas, numpy, scipy]
