//! What every classifier is given and gives back: a task, its labels, its scores and an observer.
//!
//! A task is a list of named heads. One label is the task with one head, and no other code path.
//!
//! ```
//! use bronca_task::{Labels, Task};
//!
//! let mut labels = Labels::new(&Task::labels(["hate", "threat"])?);
//! labels.push(&[Some(1.0), None]);
//! labels.push(&[Some(0.25), Some(0.0)]);
//!
//! assert_eq!(labels.of_head(0), (vec![0, 1], vec![true, false]));
//! assert_eq!(labels.task().column("probability", 1), "probability_threat");
//! # Ok::<(), bronca_task::TaskError>(())
//! ```

mod labels;
mod observer;
mod scores;
mod task;

pub use labels::{LabelledPosts, Labels};
pub use observer::{Failure, Observer, Unobserved};
pub use scores::{Margins, ScoreColumn, Scores};
pub use task::{AGGRESSIVE, Task, TaskError};
