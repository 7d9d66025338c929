//! The document of `split`.

use outsample_base::message;
use report::{Document, Table, row};

use super::context::{CommandResult, RenderContext};
use super::heading::create_document;
use crate::option_id::{FORMAT, OUT};
use crate::split::SplitResult;

const MAX_LISTED_SPLIT_COUNT: usize = 20;

impl CommandResult for SplitResult {
    fn to_document(&self, context: &RenderContext) -> Document {
        let mut document =
            create_document("Splits", &self.input, [self.splitting.clone()], context);
        let sizes = (1..=MAX_LISTED_SPLIT_COUNT).zip(self.splits.iter_sizes());
        let rows =
            sizes.map(|(number, (train_count, test_count))| row![number, train_count, test_count]);
        document
            .table(Table::new(["split", "train", "test"]).with_rows(rows))
            .add_provenance("splits", &self.splitting);
        if self.splits.split_count() > MAX_LISTED_SPLIT_COUNT {
            document.note(format!("These are the first {MAX_LISTED_SPLIT_COUNT}."));
        }
        document.note(context.render_message(&message![
            OUT,
            " writes the rows to a .csv file, a directory or -, and ",
            FORMAT.with_value("json"),
            " lists them."
        ]));
        document
    }
}
