# yaml-language-server: $schema=../schema.json
# The estimator on real data. For your own, give the path of a CSV file and the column to predict:
#   - {name: mine, path: data/mine.csv, target: price, features: [area, age]}
results: results/datasets
audit: false
regimes: []
datasets:
  - {name: diabetes, path: "sklearn:diabetes", target: target}
