//! The report on a file of scored posts.
