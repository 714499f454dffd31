//! Columns of strings and lists, read in place and written with no allocation for each cell.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, PrimitiveArray, StringArray};

use crate::cell::{Number, list_array};
use crate::{Table, TableError};

impl Table {
    pub fn with_texts<'a>(self, name: &str, texts: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_array(name, Arc::new(texts.into_iter().map(Some).collect::<StringArray>()))
    }

    pub fn with_text_lists<'a>(
        self,
        name: &str,
        lists: impl Iterator<Item = impl ExactSizeIterator<Item = &'a str>> + Clone,
    ) -> Self {
        let items: StringArray = lists.clone().flatten().map(Some).collect();
        self.with_array(name, list_array(lists.map(|list| list.len()), Arc::new(items)))
    }

    pub fn with_number_lists<'a, T: Number>(
        self,
        name: &str,
        lists: impl Iterator<Item = &'a [T]>,
    ) -> Self {
        let lists: Vec<_> = lists.collect();
        let items = PrimitiveArray::<T::Arrow>::new(lists.concat().into(), None);
        self.with_array(name, list_array(lists.iter().map(|list| list.len()), Arc::new(items)))
    }

    /// It has no empty cell.
    pub fn texts(&self, name: &str) -> Result<&StringArray, TableError> {
        complete(self.array(name)?.as_string_opt(), name)
    }

    pub fn text_lists<'a>(
        &'a self,
        name: &str,
    ) -> Result<impl Iterator<Item = impl ExactSizeIterator<Item = &'a str>>, TableError> {
        let (spans, items) = self.lists(name)?;
        let items: &StringArray = complete(items.as_string_opt(), name)?;
        Ok(spans.map(move |span| span.map(move |item| items.value(item))))
    }

    pub fn number_lists<T: Number>(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = &[T]>, TableError> {
        let (spans, items) = self.lists(name)?;
        let items = complete(items.as_primitive_opt::<T::Arrow>(), name)?.values();
        Ok(spans.map(move |span| &items[span]))
    }

    /// Where each list lies among the items of all.
    fn lists(
        &self,
        name: &str,
    ) -> Result<(impl Iterator<Item = Range<usize>>, &ArrayRef), TableError> {
        let lists: &ListArray = complete(self.array(name)?.as_list_opt(), name)?;
        let spans = lists.value_offsets().windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        Ok((spans, lists.values()))
    }
}

fn complete<'a, A: Array>(array: Option<&'a A>, name: &str) -> Result<&'a A, TableError> {
    let array = array.filter(|array| array.null_count() == 0);
    array.ok_or_else(|| TableError::WrongColumn(name.to_owned()))
}
