//! A caller's function, kept in a request.

use std::fmt;
use std::sync::Arc;

/// A callback that clones of a request share.
pub struct Callback<T: ?Sized>(Option<Arc<Listener<T>>>);

type Listener<T> = dyn Fn(&T) + Send + Sync;

impl<T: ?Sized> Callback<T> {
    pub fn new(callback: impl Fn(&T) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(callback)))
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn call(&self, value: &T) {
        if let Some(callback) = &self.0 {
            callback(value);
        }
    }
}

impl<T: ?Sized> Default for Callback<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> Clone for Callback<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> fmt::Debug for Callback<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.is_set() { "Some(..)" } else { "None" })
    }
}
