use std::pin::Pin;
use std::sync::{Arc, Barrier, mpsc};
use std::task::{Context, Waker};

use bronca_server::{BatchFailed, Batcher, Lanes};

/// Sends the request's first part, without waiting for an answer.
fn queue<F: Future>(request: F) -> Pin<Box<F>> {
    let mut request = Box::pin(request);
    assert!(request.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    request
}

#[tokio::test]
async fn requests_that_wait_share_a_batch_and_get_their_own_answers() {
    let ((report, batches), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let batcher = Batcher::start(1000, move |texts, _| {
        report.send(texts.join(" ")).unwrap();
        released.recv().unwrap_or_default();
        Ok::<_, String>(texts.iter().map(|text| text.len()).collect())
    })
    .unwrap();

    let first = queue(batcher.run(&["a"]));
    assert_eq!(batches.recv().unwrap(), "a");
    let second = queue(batcher.run(&["bb", "ccc"]));
    drop(queue(batcher.run(&["abandoned"])));
    let third = queue(batcher.run(&["dddd"]));
    drop(release);

    assert_eq!([first.await, second.await, third.await], [vec![1], vec![2, 3], vec![4]].map(Ok));
    assert_eq!(batches.try_iter().collect::<Vec<_>>(), ["bb ccc dddd"]);
}

#[tokio::test]
async fn a_failed_batch_does_not_stop_the_next() {
    let batcher = Batcher::start(1000, |texts, _| match texts {
        ["error"] => Err("the test's own error"),
        ["panic"] => panic!("the test's own panic"),
        _ => Ok(vec![()]),
    })
    .unwrap();
    assert_eq!(batcher.run(&["error"]).await, Err(BatchFailed));
    assert_eq!(batcher.run(&["panic"]).await, Err(BatchFailed));
    assert_eq!(batcher.run(&["fine"]).await, Ok(vec![()]));
}

#[tokio::test]
async fn a_request_passes_a_much_longer_one_that_holds_every_thread() {
    let everyone = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let workers = Arc::clone(&everyone);
    let lanes = Lanes::start(100, 1000, move |texts, _| {
        let is_long = texts[0].len() > 100;
        // Once to say that they have begun, and once to be let go.
        rayon::broadcast(|_| (0..2).filter(|_| is_long).for_each(|_| _ = workers.wait()));
        Ok::<_, String>(vec![is_long; texts.len()])
    })
    .unwrap();

    let [long, huge] = [200, 5000].map(|bytes| ["a".repeat(bytes)]);
    for (slow, passing) in [(&long, vec!["hola"]), (&huge, vec!["hola"]), (&huge, vec!["hola"; 99])]
    {
        let slow = queue(lanes.run(slow));
        everyone.wait();
        assert_eq!(lanes.run(&passing).await, Ok(vec![false; passing.len()]));
        everyone.wait();
        assert_eq!(slow.await, Ok(vec![true]));
    }
}

#[tokio::test]
async fn work_that_has_begun_stops_once_nobody_waits_for_it() {
    let (report, begun) = mpsc::channel();
    let batcher = Batcher::start(1000, move |texts, observer| {
        report.send(()).unwrap();
        if texts == ["endless"] {
            loop {
                observer.progress("scoring", 0, None)?;
            }
        }
        Ok::<_, bronca_task::Failure>(vec![()])
    })
    .unwrap();
    let endless = queue(batcher.run(&["endless"]));
    begun.recv().unwrap();
    drop(endless);
    assert_eq!(batcher.run(&["fine"]).await, Ok(vec![()]));
}
