CREATE TABLE lake.dw.t (id int, name string, score float, price decimal(8,2), ts timestamp, city string, home struct<lat:double,zip:int>, tags array<struct<a:int,b:string>>, attrs map<string,struct<x:int>>, old string)
  USING iceberg PARTITIONED BY (days(ts), city) TBLPROPERTIES ('format-version'='2', 'write.delete.mode'='merge-on-read', 'write.update.mode'='merge-on-read', 'write.parquet.row-group-size-bytes'='2000');
CREATE TEMPORARY VIEW rows AS SELECT int(id) AS id, if(id % 9 = 0, NULL, 'Zoë ' || id) AS name, float(id / 7) AS score, cast(id / 3 AS decimal(8,2)) AS price,
  timestamp_seconds(1709078400 + id * 97) AS ts, elt(int(id % 3 + 1), 'São Paulo', 'a/b=c%', NULL) AS city, named_struct('lat', id * 0.5D, 'zip', int(id)) AS home,
  array(named_struct('a', int(id), 'b', 'x')) AS tags, map('k', named_struct('x', int(id))) AS attrs, 'old' AS old FROM range(0, 2000, 1, 1);
INSERT INTO lake.dw.t SELECT * FROM rows;
first.txt <- SELECT snapshot_id FROM lake.dw.t.snapshots;
DELETE FROM lake.dw.t WHERE id % 5 = 1;
ALTER TABLE lake.dw.t RENAME COLUMN name TO title;
ALTER TABLE lake.dw.t RENAME COLUMN home.zip TO code;
ALTER TABLE lake.dw.t RENAME COLUMN tags.element.a TO first;
ALTER TABLE lake.dw.t RENAME COLUMN attrs.value.x TO y;
ALTER TABLE lake.dw.t DROP COLUMN old;
ALTER TABLE lake.dw.t ADD COLUMNS (old string, name int);
ALTER TABLE lake.dw.t ALTER COLUMN id TYPE bigint;
ALTER TABLE lake.dw.t ALTER COLUMN score TYPE double;
ALTER TABLE lake.dw.t ALTER COLUMN price TYPE decimal(20,2);
ALTER TABLE lake.dw.t SET TBLPROPERTIES ('format-version'='3');
UPDATE lake.dw.t SET old = 'new', name = 7 WHERE id % 11 = 2 AND id < 800;
kinds.txt <- SELECT DISTINCT file_format FROM lake.dw.t.delete_files ORDER BY 1;
iceberg.txt <- SELECT to_json(struct(*), map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss')) FROM lake.dw.t;
iceberg-first.txt <- SELECT to_json(struct(*), map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss')) FROM rows;

CREATE TABLE delta.`s3a://lake/delta t` USING delta PARTITIONED BY (city) TBLPROPERTIES ('delta.enableDeletionVectors'='true', 'delta.columnMapping.mode'='name', 'delta.enableTypeWidening'='true', 'delta.checkpointInterval'='4') AS SELECT * FROM rows;
DELETE FROM delta.`s3a://lake/delta t` WHERE id % 5 = 1;
ALTER TABLE delta.`s3a://lake/delta t` RENAME COLUMN name TO title;
ALTER TABLE delta.`s3a://lake/delta t` RENAME COLUMN home.zip TO code;
ALTER TABLE delta.`s3a://lake/delta t` RENAME COLUMN city TO town;
ALTER TABLE delta.`s3a://lake/delta t` DROP COLUMN old;
ALTER TABLE delta.`s3a://lake/delta t` ADD COLUMNS (old string);
ALTER TABLE delta.`s3a://lake/delta t` ALTER COLUMN id TYPE bigint;
UPDATE delta.`s3a://lake/delta t` SET old = 'new', price = price + 5000 WHERE id % 11 = 2;
delta.txt <- SELECT to_json(struct(*), map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss')) FROM delta.`s3a://lake/delta t`;
CREATE TABLE delta.`s3a://lake/plain` USING delta PARTITIONED BY (city) AS SELECT * FROM rows;
