//! The report's Parquet tables. They are the same in every language.

use std::sync::Arc;

use arrow_array::TimestampMillisecondArray;
use bronca_table::Table;

use crate::accounts::Accounts;
use crate::grouping::Tally;
use crate::{Report, Share};

pub fn share(report: &Report) -> Table {
    let shares = report.shares.iter();
    Table::new()
        .with_texts("label", shares.clone().map(|share| share.label.as_str()))
        .with_column("estimate", shares.clone().map(Share::best))
        .with_column("low", shares.clone().map(|share| Some(share.corrected?.low)))
        .with_column("high", shares.clone().map(|share| Some(share.corrected?.high)))
        .with_column("posts", shares.clone().map(|_| report.posts.len() as i64))
        .with_column("flagged", shares.clone().map(|share| share.flagged as i64))
        .with_column("checked", shares.map(|share| share.checked as i64))
}

pub fn timeline(report: &Report) -> Table {
    let (mut starts, mut tallies, mut are_peaks) = (Vec::new(), Vec::new(), Vec::new());
    if let Some(timeline) = &report.timeline {
        for (&number, tally) in &timeline.tallies {
            starts.push(timeline.period.start(number).and_utc().timestamp_millis());
            tallies.push(tally);
            are_peaks.push(timeline.peaks.iter().any(|peak| peak.number == number));
        }
    }
    let table = Table::new().with_array("time", Arc::new(TimestampMillisecondArray::from(starts)));
    with_tallies(table, report, &tallies).with_column("peak", are_peaks)
}

/// A name that is withheld becomes the column's name and the row's number, as in `author 3`.
pub fn accounts(report: &Report, column: &str, accounts: &Accounts) -> Table {
    let names = accounts.all.iter().map(|account| account.name.as_deref());
    let names = names.zip(1..).map(|(name, number): (_, usize)| {
        name.map_or_else(|| format!("{column} {number}"), str::to_owned)
    });
    let tallies = Vec::from_iter(accounts.all.iter().map(|account| &account.tally));
    with_tallies(Table::new().with_column(column, names), report, &tallies)
}

fn with_tallies(table: Table, report: &Report, tallies: &[&Tally]) -> Table {
    let tallies = tallies.iter();
    let table = table
        .with_column("posts", tallies.clone().map(|tally| tally.posts as i64))
        .with_column("attacks", tallies.clone().map(|tally| tally.attacks as i64))
        .with_column("rate", tallies.clone().map(|tally| Some(tally.rate()?.share)))
        .with_column("low", tallies.clone().map(|tally| Some(tally.rate()?.low)))
        .with_column("high", tallies.clone().map(|tally| Some(tally.rate()?.high)));
    report.posts.task.heads().iter().enumerate().fold(table, |table, (head, name)| {
        let counts = tallies.clone().map(|tally| i64::from(tally.heads[head]));
        table.with_column(&format!("posts_{name}"), counts)
    })
}
