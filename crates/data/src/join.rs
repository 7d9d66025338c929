//! Alignment of the rows of several tables on an id.

use outsample_base::{message, parallel};

use crate::column::keys::Keys;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::option_id::ID;
use crate::request::ColumnHandle;
use crate::table::Table;

/// Reorders the rows of all `tables` to match the first, by the id column of each table's handle.
///
/// An id that a condition or a missing cell removed from one table is removed from all. Call this
/// before taking columns out.
///
/// # Errors
///
/// If an id occurs twice in a table, or one table never had an id of another.
pub fn join_tables(tables: &mut [(&mut Table, &ColumnHandle<Keys>)]) -> Result<()> {
    let sides: Vec<_> =
        tables.iter().map(|(table, id)| JoinSide { table, keys: table.get(id) }).collect();
    sides.iter().try_for_each(JoinSide::check_unique)?;
    let Some((first, others)) = sides.split_first() else { return Ok(()) };
    let mut matches = vec![(0..first.table.row_count() as u32).map(Some).collect()];
    for other in others {
        let rows = first.match_rows(other)?;
        if rows.iter().flatten().count() < other.table.row_count() {
            other.match_rows(first)?;
        }
        matches.push(rows);
    }
    let shared_rows: Vec<_> = (0..first.table.row_count())
        .filter(|&row| matches.iter().all(|rows| rows[row].is_some()))
        .collect();
    if shared_rows.is_empty() {
        return Err(Error::new(ErrorKind::NoRows, "no id remains in every file")
            .with_source(first.table.origins.format_name()));
    }
    let is_only_filtered = sides.iter().all(|side| side.table.dropped_count == 0);
    for ((table, _), rows) in tables.iter_mut().zip(matches) {
        let removed_count = table.row_count() - shared_rows.len();
        *(if is_only_filtered { &mut table.filtered_count } else { &mut table.dropped_count }) +=
            removed_count;
        table.select_rows(&Vec::from_iter(
            shared_rows.iter().filter_map(|&row| Some(rows[row]? as usize)),
        ));
    }
    Ok(())
}

struct JoinSide<'a> {
    table: &'a Table,
    keys: &'a Keys,
}

impl JoinSide<'_> {
    fn check_unique(&self) -> Result<()> {
        let mut first_rows = vec![u32::MAX; self.keys.distinct_count()];
        for (row, &code) in self.keys.codes.iter().enumerate() {
            let first_row = std::mem::replace(&mut first_rows[code as usize], row as u32);
            if first_row != u32::MAX {
                let problem =
                    format!("is repeated from {}", self.table.get_location(first_row as usize));
                let hint = message!["each value of ", ID, " must occur once in each file"];
                return Err(self
                    .create_error(ErrorKind::DuplicateId, row, &problem)
                    .with_hint(hint));
            }
        }
        Ok(())
    }

    /// Returns, for each row, the row of `other` with the same id, or `None` if that was removed.
    fn match_rows(&self, other: &Self) -> Result<Vec<Option<u32>>> {
        const ROWS_PER_BLOCK: usize = 1 << 16;
        let mut row_by_code = vec![0; other.keys.distinct_count()];
        other.keys.codes.iter().zip(0..).for_each(|(&code, row)| row_by_code[code as usize] = row);
        let find_match = |row: usize| {
            let id = self.keys.names.get(self.keys.codes[row]);
            match other.keys.names.find_code(id) {
                Some(code) => Ok(Some(row_by_code[code as usize])),
                None if other.keys.removed.find_code(id).is_some() => Ok(None),
                None => Err(self
                    .create_error(
                        ErrorKind::UnmatchedId,
                        row,
                        &format!("is not in {}", other.table.origins.format_name()),
                    )
                    .with_hint("both files must have the same ids, written in the same way")),
            }
        };
        let blocks = parallel::map_blocks(self.table.row_count(), ROWS_PER_BLOCK, |rows| {
            rows.map(find_match).collect()
        });
        Ok(blocks.into_iter().collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    fn create_error(&self, kind: ErrorKind, row: usize, problem: &str) -> Error {
        let id = quote(self.keys.get_name(self.keys.codes[row]));
        Error::new(kind, format!("the id {id} {problem}"))
            .with_location(self.table.get_location(row))
    }
}
