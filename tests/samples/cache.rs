//! A bounded cache.
mod entry;
use crate::store::{self, disk::{Page, Reader as R}, util::*};
use super::Clock;

const LIMIT: usize = 64;

/// Keeps the newest entries.
#[derive(Debug)]
pub struct Cache<K> {
    pages: Vec<Page>,
}

pub trait Evict {
    fn evict(&mut self);
}

impl<K> Evict for Cache<K> {
    #[inline]
    fn evict(
        &mut self,
    ) {
        let page = Page::oldest();
        self.pages.retain(page);
        trace!("evicted");
    }
}

macro_rules! trace {
    ($m:expr) => {};
}

cfg_disk! {
    mod spill;

    pub fn flush() {
        sync();
    }
}

#[cfg(test)]
mod tests {
    use super::Cache;

    fn evicts() {}
}
