//! Fills tables by search. It is the fastest way for so many queens that few placements fit.
//!
//! The placements of one class on one column set are listed. Each leaves some squares of the other
//! class free. Those are searched, over all columns at once, and each finished placement adds one
//! to its cell.
//!
//! A *state* with n rows left has n + 1 *fields* of 16 bits: its open columns, and the free squares
//! of each row. The states with one number of rows left are a *frontier*, which has a queue for each
//! field. In a *pass*, vectors are *loaded* with states, and each step gives every one of them a queen
//! on the lowest square of its next row that it has not tried:
//!
//! ```text
//!                    refill those with           keep the children that
//!   queue, n rows    no square left     loaded   leave every row a square   queue, n - 1 rows
//!   . . . . d e f    ---------------->  a d c e  ------------------------>  . . . a' c' e'
//! ```
//!
//! A state is thus stored once, however many children it has. Stores are what limits the search.
//!
//! Two tables that differ in one row are *twins*. A state then has a field for each one's last row,
//! and they part only when all the other rows have their queens.

mod cell_counters;
mod children;
mod feed;
mod frontier;
mod kernels;
mod searcher;
mod twins;
mod window;

pub use feed::ListedStates;
pub use kernels::{Kernels, kernels_on};
pub use searcher::Searcher;
pub use twins::{SearchedRows, pair_up};
pub use window::Window;
