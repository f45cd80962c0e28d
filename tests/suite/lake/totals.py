"""Print each table's row count and column totals as JSON: totals.py pyarrow|spark|duckdb LAKE TABLE...

A column's total is its count of values, with their sum for numbers and their length for text.
Doubles are summed as whole billionths, since the order of adding would otherwise show.
"""

import json
import sys


def sql_totals(table, columns, run):
    measures = {"bigint": "sum({})", "double": "sum(CAST(floor({} * 1e9) AS BIGINT))"}
    measures |= dict.fromkeys(["string", "varchar"], "sum(length({}))")
    cells = [f"count({name}), {measures.get(kind.lower(), '0').format(name)}" for name, kind in columns]
    rows, *values = run(f"SELECT count(*), {', '.join(cells)} FROM {table} t")
    return rows, {name[2:]: values[2 * n : 2 * n + 2] for n, (name, _) in enumerate(columns)}


def with_spark(lake, table):
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    frame = spark.read.parquet(f"{lake}/{table}")
    frame.createOrReplaceTempView(table)
    return sql_totals(table, [(f"t.{name}", kind) for name, kind in frame.dtypes], lambda sql: spark.sql(sql).first())


def with_duckdb(lake, table):
    import duckdb

    with open(f"{lake}/views.sql") as views:
        duckdb.execute(views.read())
    columns = [(f"t.{name}", kind) for name, kind, *_ in duckdb.sql(f"DESCRIBE {table}").fetchall()]
    return sql_totals(table, columns, lambda sql: duckdb.sql(sql).fetchall()[0])


def with_pyarrow(lake, table):
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.dataset as ds

    def measure(column):
        if column.type == pa.string():
            return pc.sum(pc.utf8_length(column)).as_py()
        if column.type == pa.float64():
            column = pc.floor(pc.multiply(column, 1e9)).cast(pa.int64())
        return pc.sum(column).as_py() if column.type == pa.int64() else 0

    dates = ds.partitioning(pa.schema([("dt", pa.date32())]), flavor="hive")
    rows = ds.dataset(f"{lake}/{table}", partitioning=dates).to_table()
    return len(rows), {name: [pc.count(rows[name]).as_py(), measure(rows[name])] for name in rows.column_names}


engine, lake, *tables = sys.argv[1:]
read = {"spark": with_spark, "duckdb": with_duckdb, "pyarrow": with_pyarrow}[engine]
print(
    json.dumps(
        {table: dict(zip(["rows", "columns"], read(lake, table), strict=True)) for table in tables}, sort_keys=True
    )
)
