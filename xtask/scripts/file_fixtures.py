# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "numpy==2.4.6",
#     "openpyxl==3.1.5",
#     "pandas==3.1.2",
#     "polars==2.2.0",
#     "pyarrow==27.0.0",
#     "xlsxwriter==3.3.8",
# ]
# ///
"""Writes the fixtures in crates/data/tests/fixtures with the tools that users write files with.

LibreOffice must be on the path as `soffice`; the committed files come from version 7.4.
"""

import datetime as dt
import decimal
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import xlsxwriter

FIXTURES = Path(__file__).resolve().parents[2] / "crates/data/tests/fixtures"
SAME = FIXTURES / "same"

TABLE: dict[str, list[Any]] = {
    "id": ["r01", "r1", "r 3", "r4", "r5"],
    "note": ['a "quoted", word', "two\nlines", None, "5 € ; tab\there", "plain"],
    "animal": ["cat", "NA", "猫", "cat", "dog"],
    "grade": [10, 2, -1, 2, 10],
    "passed": [True, False, False, True, True],
    "score": [0.5, -1234.25, 0.0625, 3.0, 0.75],
    "gap": [1.5, None, 2.5, None, 4.0],
    "day": [dt.date(2026, 4, 9), dt.date(2025, 12, 31), *(dt.date(2026, 4, d) for d in (10, 9, 1))],
}
LISTS: dict[str, list[Any]] = {
    "proba": [[0.25, 0.75], [1.0, 0.0], [0.5, 0.5]],
    "tags": [["b c", "a"], [], ["a"]],
}


def write_with_pandas() -> None:
    frame = pd.DataFrame(TABLE)
    frame.to_csv(SAME / "pandas.csv")
    frame.to_csv(SAME / "pandas-german.csv", sep=";", decimal=",", encoding="utf-8-sig")
    frame.to_csv(SAME / "pandas-utf16.tsv", sep="\t", encoding="utf-16", index=False)
    frame.to_csv(SAME / "pandas.csv.gz", compression={"method": "gzip", "mtime": 0})
    frame.to_json(SAME / "pandas.jsonl", orient="records", lines=True, date_format="iso")
    frame.to_json(SAME / "pandas.json", orient="records", indent=2, date_format="iso")
    frame.to_excel(SAME / "pandas.xlsx")
    typed = frame.astype({"animal": "category", "score": "float32", "day": "datetime64[ns]"})
    typed.set_axis([7, 3, 5, 1, 2]).to_parquet(SAME / "pandas.parquet")
    arrays = {name: [np.array(cell) for cell in cells] for name, cells in LISTS.items()}
    pd.DataFrame(arrays).to_csv(FIXTURES / "lists/numpy.csv")
    pd.DataFrame(LISTS).to_csv(FIXTURES / "lists/pandas.csv")


def write_with_polars() -> None:
    frame = pl.DataFrame(TABLE)
    frame.write_csv(SAME / "polars.csv", quote_style="always")
    frame.write_ndjson(SAME / "polars.jsonl")
    frame.write_json(SAME / "polars.json")
    frame.write_parquet(SAME / "polars.parquet")
    lists = pl.DataFrame(LISTS).cast({"proba": pl.Array(pl.Float32, 2)})
    lists.write_parquet(FIXTURES / "lists/polars.parquet")
    lists.write_ndjson(FIXTURES / "lists/polars.jsonl")


def write_with_pyarrow() -> None:
    table = pa.table(TABLE)
    with pa.CompressedOutputStream(str(SAME / "pyarrow.csv.zst"), "zstd") as stream:
        pyarrow.csv.write_csv(table, stream)
    codecs = dict(zip(TABLE, ["none", "snappy", "gzip", "brotli", "lz4", "zstd", "gzip", "lz4"]))
    pq.write_table(
        table,
        SAME / "pyarrow.parquet",
        compression=codecs,
        row_group_size=2,
        data_page_version="2.0",
    )
    pq.write_table(pa.table(LISTS), FIXTURES / "lists/pyarrow.parquet")
    noon = dt.datetime(2026, 4, 9, 12, 0, 0, 250_000)
    types = {
        "unsigned": pa.array([2**64 - 1, None], pa.uint64()),
        "decimal": pa.array([decimal.Decimal("-0.05"), decimal.Decimal("12.30")]),
        "half": pa.array(np.array([0.5, -2], np.float16)),
        "utc": pa.array([noon, dt.datetime(1969, 12, 31)], pa.timestamp("ms", "UTC")),
        "uuid": pa.array([uuid.UUID(int=255).bytes, None], pa.uuid()),
        "struct": pa.array([{"x": 1}, None]),
        "list": pa.array([[1, None], None]),
    }
    pq.write_table(pa.table(types), FIXTURES / "types.parquet")
    spark = pa.table({"time": [noon]})
    pq.write_table(spark, FIXTURES / "int96.parquet", use_deprecated_int96_timestamps=True)


def write_parquet_variants() -> None:
    grades = pd.Categorical(["top", "low", "top"], ["low", "middle", "top"], ordered=True)
    frame = pd.DataFrame({"grade": grades, "y": [0.5, 1.5, 2.5]})
    frame.set_axis(pd.RangeIndex(10, 4, -2, name="key")).to_parquet(
        FIXTURES / "pandas-metadata.parquet", row_group_size=2
    )
    enum = pl.DataFrame({"grade": ["top", "low", "top"]})
    enum.cast(pl.Enum(["low", "middle", "top"])).write_parquet(FIXTURES / "polars-enum.parquet")
    pq.write_table(
        pa.table({"y": [1.25, 2.25]}),
        FIXTURES / "checksum.parquet",
        compression="none",
        use_dictionary=False,
        write_page_checksum=True,
        write_statistics=False,
    )
    spark = {
        "time": pa.array([dt.datetime(9999, 12, 31, 1)], pa.timestamp("us")),
        "records": pa.array([[{"a": 1, "b": "x"}]]),
        "list": pa.array([[0.25, 0.75]]),
        "wide": pa.array([decimal.Decimal("12.5")], pa.decimal256(76, 38)),
    }
    pq.write_table(
        pa.table(spark),
        FIXTURES / "legacy.parquet",
        store_schema=False,
        use_compliant_nested_type=False,
        use_deprecated_int96_timestamps=True,
    )


def write_with_xlsxwriter() -> None:
    with xlsxwriter.Workbook(FIXTURES / "sheets.xlsx") as book:
        sheet = book.add_worksheet("formulas")
        sheet.write_row(0, 0, ["x", "uncalculated", "calculated", "failed"])
        for row, (calculated, failed) in enumerate([(0, "a"), (3, "#DIV/0!")], 1):
            sheet.write_row(row, 0, [row, f"=2*A{row + 1}"])
            sheet.write_formula(row, 2, f"=3*(A{row + 1}-1)", value=calculated)
            sheet.write_formula(row, 3, f'=IF(1/(2-A{row + 1}),"a")', value=failed)

        sheet = book.add_worksheet("table")
        columns = [
            {"header": "x", "total_string": "Both"},
            {"header": "y", "total_function": "sum"},
        ]
        rows = [["a", 1], ["b", 2]]
        sheet.add_table("A1:B4", {"data": rows, "columns": columns, "total_row": True})

        sheet = book.add_worksheet("totals")
        for row, cells in enumerate([["x", "y"], *rows, ["Total", 3]]):
            sheet.write_row(row, 0, cells)

        sheet = book.add_worksheet("merged")
        sheet.merge_range("A1:C1", "Report")
        sheet.merge_range("A2:A3", "site")
        sheet.merge_range("B2:C2", "models")
        sheet.write_row("B3", ["old", "new"])
        sheet.merge_range("A4:A5", "north")
        sheet.write_row("B4", [1, 2])
        sheet.merge_range("B5:C5", "")
        sheet.write("B5", 3)

        sheet = book.add_worksheet("typed")
        sheet.write_row(0, 0, ["y", "time"])
        sheet.write_column(1, 0, [2.125, "1.000,5"])
        time_format = book.add_format({"num_format": "hh:mm:ss"})
        sheet.write_column(1, 1, [dt.time(13, 30), dt.time(0, 0, 5)], time_format)


def write_with_openpyxl() -> None:
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Results", 0)
    for row in [["Model review,\nweek 15"], [], list(TABLE), *zip(*TABLE.values())]:
        sheet.append([None, *row])
    book.save(SAME / "openpyxl.xlsx")
    second = book.create_sheet("Later")
    second.append(["id", "score"])
    second.append(["r6", 0.125])
    book.save(FIXTURES / "two-sheets.xlsx")


def write_with_libreoffice() -> None:
    with tempfile.TemporaryDirectory() as directory:
        for kind, options in [("xlsx", ""), ("csv", ":Text - txt - csv (StarCalc):44,34,76")]:
            profile = f"-env:UserInstallation={Path(directory, 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", kind + options]
            subprocess.run(
                [*command, "--outdir", directory, str(SAME / "openpyxl.xlsx")], check=True
            )
            shutil.move(Path(directory, f"openpyxl.{kind}"), SAME / f"libreoffice.{kind}")


def main() -> None:
    for directory in (SAME, FIXTURES / "lists"):
        directory.mkdir(parents=True, exist_ok=True)
    write_with_pandas()
    write_with_polars()
    write_with_pyarrow()
    write_parquet_variants()
    write_with_xlsxwriter()
    write_with_openpyxl()
    write_with_libreoffice()


if __name__ == "__main__":
    main()
