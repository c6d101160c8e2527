# yaml-language-server: $schema=../schema.json
# The estimator on real data. For your own, give the path of a text file or workbook and the column to predict:
#   - {name: mine, path: data/mine.csv, target: price, features: [area, age]}
#   - {name: survey, path: data/survey.xlsx, target: income, exclude: [id, remarks], missing: drop}
#   - {name: no-header, path: data/runs.txt, target: y, names: [x, z, y]}
results: results/datasets
audit: false
regimes: []
datasets:
  - {name: diabetes, path: "sklearn:diabetes", target: target}
