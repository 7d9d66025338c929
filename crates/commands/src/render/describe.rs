//! The documents of `data`.

use report::{Cell, Document, Table, row};

use super::context::{CommandResult, RenderContext};
use super::heading::create_document;
use crate::datasets::DatasetList;
use crate::describe::DescribeResult;
use crate::text::format_quantity;

impl CommandResult for DatasetList {
    fn to_document(&self, _: &RenderContext) -> Document {
        let rows = self.datasets.iter().map(|set| {
            row![&set.name, set.rows, set.features, &set.target, set.classes, &set.title]
        });
        let mut document = Document::new("Embedded data sets");
        document
            .table(
                Table::new(["name", "rows", "features", "target", "classes", "about"])
                    .with_rows(rows),
            )
            .note("\"outsample data NAME\" describes one, with its authors.");
        document
    }
}

impl CommandResult for DescribeResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let column_count = format_quantity(self.columns.len() as f64, "column");
        let mut document = create_document("Data", &self.input, [column_count], context);
        for text in self.description.iter().chain(&self.credit) {
            document.paragraph(text);
        }
        let rows = self.columns.iter().map(|column| {
            let kind = column.problem.iter().fold(Cell::text(&column.kind), Cell::with_note);
            row![
                &column.name,
                kind,
                column.missing,
                column.distinct,
                column.min,
                column.mean,
                column.max
            ]
        });
        let table = Table::new(["column", "kind", "missing", "distinct", "min", "mean", "max"]);
        document.section("Columns").table(table.with_rows(rows));
        if let Some(figure) = &self.figure {
            document.section("Scatter plots").figure(figure.clone());
        }
        document
    }

    fn remove_attachments(&mut self) {
        self.figure = None;
    }
}
