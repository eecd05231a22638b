//! A shared array that is sliced without copying.

use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Buffer<T> {
    items: Arc<Vec<T>>,
    range: Range<usize>,
}

impl<T: Clone + Default> Buffer<T> {
    pub fn slice(&self, range: Range<usize>) -> Buffer<T> {
        Buffer {
            items: self.items.clone(),
            range: self.range.start + range.start..self.range.start + range.end,
        }
    }

    /// A row past the end gives the default value.
    pub fn gather(&self, rows: &[u32]) -> Buffer<T> {
        let items: &[T] = self;
        rows.iter()
            .map(|&row| items.get(row as usize).cloned().unwrap_or_default())
            .collect()
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.range.clone()]
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(items: Vec<T>) -> Buffer<T> {
        Buffer {
            range: 0..items.len(),
            items: Arc::new(items),
        }
    }
}

impl<T> FromIterator<T> for Buffer<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Buffer<T> {
        Vec::from_iter(items).into()
    }
}
