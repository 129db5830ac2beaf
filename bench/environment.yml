# The peers, for the Python scripts here: micromamba create -f bench/environment.yml
name: perceptron-peers
channels: [conda-forge]
dependencies: [scikit-learn, scikit-learn-intelex, mlpack, onnx, onnxruntime, pandas, polars, numpy, scipy, vowpalwabbit, setuptools<80]
