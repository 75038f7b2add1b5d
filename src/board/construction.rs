//! One solution, with no search.

/// One solution as the queens' columns from the first row down, in linear time. Only N = 2 and
/// N = 3 have none.
///
/// ```
/// assert_eq!(queens::solve(4), Some(vec![1, 3, 0, 2]));
/// assert_eq!(queens::solve(3), None);
/// ```
pub fn solve(n: usize) -> Option<Vec<usize>> {
    if n == 2 || n == 3 {
        return None;
    }
    // Two staircases of knight's moves. They share a diagonal when N is 2 or 3 modulo 6, which
    // moving their first steps mends.
    let mut columns: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (odd, even) = columns.split_at_mut(n / 2);
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Some(columns)
}
