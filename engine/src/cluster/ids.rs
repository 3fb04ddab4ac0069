//! Typed indexes, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl Id for $name {
            #[inline(always)]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(NodeId, PodId, PodClassId, WorkloadId, RevisionId);

#[derive(Clone, Debug, PartialEq)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn filled(length: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; length], PhantomData)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn next_id(&self) -> I {
        I::at(self.0.len())
    }

    /// Growing by doubling leaves holes, and wasm never gives memory back.
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::at(self.0.len() - 1)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (I::at(index), value))
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
