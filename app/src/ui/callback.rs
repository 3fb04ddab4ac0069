//! Closures of one type for each signature.

use std::rc::Rc;

use super::View;

/// Unlike `dyn Fn`, it puts one copy of a closure in its vtable, not three.
trait Call<A, R> {
    fn call(&self, argument: A) -> R;
}

impl<A, R, F: Fn(A) -> R> Call<A, R> for F {
    fn call(&self, argument: A) -> R {
        self(argument)
    }
}

pub struct Callback<A = (), R = ()>(Rc<dyn Call<A, R>>);

/// Draws what stands between a component's tags.
pub type Children = Callback<(), View>;

impl<A, R> Callback<A, R> {
    pub fn new(run: impl Fn(A) -> R + 'static) -> Self {
        Self(Rc::new(run))
    }

    pub fn run(&self, argument: A) -> R {
        self.0.call(argument)
    }
}

impl<A, R> Clone for Callback<A, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<R, F: Fn() -> R + 'static> From<F> for Callback<(), R> {
    fn from(run: F) -> Self {
        Self::new(move |()| run())
    }
}

impl<R, F: Fn(String) -> R + 'static> From<F> for Callback<String, R> {
    fn from(run: F) -> Self {
        Self::new(run)
    }
}
