//! Loads a recipe as a plan, walks it, and runs it in memory.
//!
//! [`Plan::walk`] is the one description of what a recipe does. [`fit`] follows it in memory, and
//! `make all` follows it with the stage binaries. Both call the same fits, and are only ever
//! handed training rows.
//!
//! ```
//! use bronca_device::DeviceChoice;
//! use bronca_member::Training;
//! use bronca_model::Model;
//! use bronca_task::{LabelledPosts, Labels, Task, Unobserved};
//!
//! let texts = ["gol de cabeza", "otro gol", "un gol más", "hay tacos", "más tacos", "tacos ya"];
//! let mut labels = Labels::new(&Task::classes(["sport", "food"])?);
//! texts.iter().for_each(|text| labels.push_class(Some(usize::from(text.contains("tacos")))));
//! let posts = LabelledPosts { texts: &texts, labels: &labels, groups: &bronca_split::groups(&texts) };
//!
//! let plan = bronca_pipeline::plans(&["ngram-svm".to_owned()], &[])?.remove(0);
//! let (device, observer, vectors, shared) = (DeviceChoice::Cpu, &Unobserved, None, None);
//! let training = Training { posts, unlabelled: &[], vectors, shared, device, seed: 0, observer };
//! let (trained, _) = bronca_pipeline::fit(&plan, training, &Default::default())?;
//!
//! let scores = Model::of(trained, device, observer)?.score(&["quiero tacos"])?;
//! assert_eq!(scores.class(0), Some("food"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapt;
mod distill;
mod error;
mod fit;
mod plan;
mod request;
mod stack;
mod walk;

pub use adapt::{Adapted, HeadChange, Start};
pub use distill::{DistillSettings, Student};
pub use error::PipelineError;
pub use fit::fit;
pub use plan::{Plan, plans};
pub use request::{Request, train};
pub use stack::StackSettings;
pub use walk::{Part, Steps};
