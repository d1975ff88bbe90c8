# Loads 20 made-up rows of 60 columns, from a Parquet file and an ORC file. Read them with: fastload dump features
table: features
source:
  files: features
key: "${id}"
value:
  json: "*"
