/// `collect` into a `Vec`, as a plain loop. The standard one compiles three ways to do it for each
/// iterator, which adds about 10 kB of Brotli to the wasm.
pub trait Gather: Iterator + Sized {
    fn gather(self) -> Vec<Self::Item> {
        let mut all = Vec::new();
        for item in self {
            all.push(item);
        }
        all
    }

    /// Stops at the first error.
    fn try_gather<T, E>(self) -> Result<Vec<T>, E>
    where
        Self: Iterator<Item = Result<T, E>>,
    {
        let mut all = Vec::new();
        for item in self {
            all.push(item?);
        }
        Ok(all)
    }
}

impl<I: Iterator> Gather for I {}
