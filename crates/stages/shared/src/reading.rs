//! Reads the files of a corpus, and gives each row its labels, its group and its split.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Roles, Split};
use bronca_input::{LabelNeed, PostColumn, PostReader, Posts, SplitMark};
use bronca_input::{check_positives, classes_found, is_missing};
use bronca_split::{Grouper, join_groups};
use bronca_task::Labels;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::corpus::{CorpusHeader, InputFile};
use crate::ids::{IdCensus, IdClaim, UniqueIds};
use crate::marks::{Marks, SPLIT_FLAG};
use crate::source::{CorpusFile, each_batch};
use crate::{Source, TestRows, finish_reading, note};

const GROUP_FLAG: &str = "--group-column";

/// All that is known of a corpus's rows only once every one is read.
pub struct CorpusFacts {
    pub roles: Roles,
    pub ids: UniqueIds,
    pub header: CorpusHeader,
    pub is_sample: bool,
    /// Each file's name as it was given, and its rows. The test file is last.
    pub files: Vec<(String, Range<usize>)>,
}

/// The columns of one file that say where its rows belong.
struct RoleColumns {
    split: Option<PostColumn>,
    /// The user's groups, and those of a corpus that `ingest` wrote.
    groups: [Option<PostColumn>; 2],
}

#[derive(Default)]
struct Gathered {
    labels: Labels,
    grouper: Grouper,
    /// As in [`RoleColumns`]. They end at the last row that has one.
    group_keys: [Vec<Option<u64>>; 2],
    marks: Vec<SplitMark>,
    ids: IdCensus,
}

impl Source {
    /// Hands every batch of the corpus, then of the test file, to `keep`. Their ids may still repeat.
    pub fn read(
        &self,
        need: LabelNeed,
        tests: &TestRows,
        seed: u64,
        mut keep: impl FnMut(&Posts) -> Result<()> + Send,
    ) -> Result<CorpusFacts> {
        let (files, mut readers, classes) = self.open(need, tests)?;
        let columns = self.role_columns(&files, &readers)?;
        let labels = readers[0].empty_batch().labels;
        let mut all = Gathered { labels, ..Gathered::default() };
        let (mut own_rows, mut file_rows) = (0, Vec::new());
        for ((file, reader), columns) in files.iter().zip(&mut readers).zip(columns) {
            let first_row = all.marks.len();
            self.read_file(file, reader, &columns, &mut all, &mut keep)?;
            file_rows.push((reader.name().to_owned(), first_row..all.marks.len()));
            if !file.is_test {
                own_rows = all.marks.len();
            }
        }
        check_positives(&readers)?;
        let labels = if classes { classes_found(&readers)? } else { all.labels };
        if classes {
            require_trained_classes(&labels, own_rows)?;
        }
        let inputs = files.iter().zip(&readers).flat_map(|(file, reader)| inputs_of(file, reader));
        let header = CorpusHeader { inputs: inputs.collect() };
        readers.into_iter().try_for_each(finish_reading)?;

        // One after the other, so that the hashes of ids are gone when grouping needs most memory.
        let (ids, mut groups) = (all.ids.finish(), all.grouper.finish());
        all.group_keys.into_iter().for_each(|keys| join_groups(&mut groups, keys));
        if ids.changed > 0 {
            note(format!(
                "{} ids repeat another, and end in # and their row's number",
                ids.changed
            ));
        }
        let mut roles = Roles { labels, groups, splits: Vec::new() };
        self.split(&mut roles, &all.marks, own_rows, tests, seed)?;
        let mut stored = files.iter().flat_map(|file| &file.artifact);
        let is_sample = self.sample || stored.any(|corpus| corpus.origin().sample);
        Ok(CorpusFacts { roles, ids, header, is_sample, files: file_rows })
    }

    /// A column that a flag names has to be in one of the files at least.
    fn role_columns(
        &self,
        files: &[CorpusFile],
        readers: &[PostReader],
    ) -> Result<Vec<RoleColumns>> {
        let mut all = Vec::new();
        for (file, reader) in files.iter().zip(readers) {
            let group =
                |name: Option<&str>| name.map_or(Ok(None), |it| reader.column(it, GROUP_FLAG));
            let own_groups = file.artifact.as_ref().map(|_| "group");
            let groups = [group(self.group_column.as_deref())?, group(own_groups)?];
            all.push(RoleColumns { split: self.splits.column(reader)?, groups });
        }
        if let Some(typed) = &self.group_column {
            ensure!(
                all.iter().any(|it| it.groups[0].is_some()),
                readers[0].no_column(typed, GROUP_FLAG)
            );
        }
        if let Some(typed) = &self.splits.split_column {
            ensure!(
                all.iter().any(|it| it.split.is_some()),
                readers[0].no_column(typed, SPLIT_FLAG)
            );
        }
        Ok(all)
    }

    fn read_file(
        &self,
        file: &CorpusFile,
        reader: &mut PostReader,
        columns: &RoleColumns,
        all: &mut Gathered,
        keep: &mut (impl FnMut(&Posts) -> Result<()> + Send),
    ) -> Result<()> {
        let claim = match (reader.has_ids(), file.is_test) {
            (false, _) => IdClaim::RowNumber,
            (true, false) => IdClaim::Given,
            (true, true) => IdClaim::GivenInTest,
        };
        let tag = file.tag.as_ref().filter(|_| claim == IdClaim::RowNumber);
        let split_column = columns.split.filter(|_| !file.is_test && !self.splits.are_ignored());
        // An author is the same in every file, but each corpus numbers its own groups.
        let (first_row, mut marks) = (all.labels.len(), Marks::default());
        let key_seeds = [0, first_row as u64];

        let rows = each_batch(reader, |posts| {
            let tagged = tag.map(|tag| with_tagged_ids(posts, tag));
            let posts = tagged.as_ref().unwrap_or(posts);
            for ((keys, column), seed) in
                all.group_keys.iter_mut().zip(columns.groups).zip(key_seeds)
            {
                let Some(column) = column else { continue };
                keys.resize(all.labels.len(), None);
                keys.extend(
                    posts.cells(column)?.iter().flatten().map(|cell| group_key(cell, seed)),
                );
            }
            split_column.map_or(Ok(()), |column| marks.add(posts, column))?;
            all.ids.add(posts.ids.iter().flatten(), claim);
            all.grouper.extend(&Vec::from_iter(posts.texts.iter().flatten()));
            all.labels.append(&posts.labels);
            keep(posts)
        })?;
        ensure!(rows > 0, "{} holds no posts: check that it is the right file", reader.name());
        if self.group_column.is_some() && columns.groups[0].is_none() {
            note(format!(
                "{}: has no such {GROUP_FLAG}, so only its duplicates are grouped",
                reader.name()
            ));
        }
        all.marks.extend(marks.finish(reader.name(), &self.splits)?);
        all.marks.resize(
            first_row + rows,
            if file.is_test { SplitMark::Test } else { SplitMark::Train },
        );
        Ok(())
    }

    /// Rows from `own_rows` on are the test file's.
    fn split(
        &self,
        roles: &mut Roles,
        marks: &[SplitMark],
        own_rows: usize,
        tests: &TestRows,
        seed: u64,
    ) -> Result<()> {
        let is_labelled_test = |row| marks[row] == SplitMark::Test && roles.labels.is_labelled(row);
        let has_other_tests = tests.hold_out.is_some() || (0..marks.len()).any(is_labelled_test);
        roles.splits = self.splits.splits(marks, has_other_tests);
        let marked = Vec::from_iter(roles.rows(Split::Test));
        let has_tests = marked.iter().any(|&row| roles.labels.is_labelled(row));
        let mut duplicates = keep_apart(roles, &marked);
        ensure!(
            !has_tests || tests.hold_out.is_none(),
            "{} marks test rows of its own: leave out --hold-out, or add --train-on all to split it anew",
            self.name()
        );

        // Test rows that another choice replaces are still not trained on.
        let replace = |roles: &mut Roles| {
            let replaced = marked.iter().filter(|&&row| row < own_rows);
            replaced.for_each(|&row| roles.splits[row] = Split::Excluded);
        };
        if own_rows < marks.len() {
            replace(roles);
        } else if let Some(share) = tests.hold_out.or(tests.or_hold_out).filter(|_| !has_tests) {
            replace(roles);
            let all = roles.labelled(Split::Train);
            let fold = bronca_split::hold_out(&all.labels, &all.groups, share, seed)
                .with_context(|| format!("cannot hold out test rows from {}", self.name()))?;
            duplicates += keep_apart(roles, &all.subset(&fold.test).rows);
        }
        if duplicates > 0 {
            let tie = if self.group_column.is_some() { "share a group with" } else { "duplicate" };
            note(format!("{duplicates} rows {tie} a test row and are not trained on"));
        }
        Ok(())
    }
}

/// Makes these the test rows, and says how many training rows their groups take with them.
fn keep_apart(roles: &mut Roles, test: &[usize]) -> usize {
    let excluded = Vec::from_iter(roles.rows(Split::Excluded));
    roles.set_test_rows(test.iter().copied());
    excluded.iter().for_each(|&row| roles.splits[row] = Split::Excluded);
    roles.rows(Split::Excluded).count() - excluded.len()
}

fn require_trained_classes(labels: &Labels, own_rows: usize) -> Result<()> {
    for (class, [_, rows]) in labels.task().heads().iter().zip(labels.counts(0..own_rows)) {
        ensure!(
            rows > 0,
            "only the test file has the class {class:?}: spell it as the corpus does"
        );
    }
    Ok(())
}

fn with_tagged_ids(posts: &Posts, tag: &str) -> Posts {
    let ids = posts.ids.iter().map(|number| number.map(|number| format!("{tag}-{number}")));
    Posts { ids: ids.collect(), ..posts.clone() }
}

fn group_key(cell: &str, seed: u64) -> Option<u64> {
    (!is_missing(cell)).then(|| xxh3_64_with_seed(cell.trim().as_bytes(), seed))
}

/// A corpus that `ingest` wrote stands for the files that it was made from.
fn inputs_of(file: &CorpusFile, reader: &PostReader) -> Vec<InputFile> {
    let stored = file.artifact.as_ref().map(CorpusHeader::of).unwrap_or_default();
    if !stored.inputs.is_empty() && !file.is_test {
        return stored.inputs;
    }
    // Reports are shared, and a folder's name is nobody else's business.
    let name = Path::new(reader.name()).file_name().unwrap_or_default().display().to_string();
    vec![InputFile { name, labels: reader.label_names(), is_test: file.is_test }]
}
