use bronca_compute::{Backend, Slot};
use bronca_rnn::{Example, Network, NetworkScorer, Sequences, Settings, Trainer};
use bronca_task::Task;

use super::cases::examples;
use super::{BRANCHES, corpus, small_settings};

fn network(settings: &Settings, sequences: &Sequences) -> Network {
    Network::initial(settings.architecture(sequences.dimensions, &Task::default()), 4).unwrap()
}

/// Each of `rows` texts gets the same bits alone as among the others.
pub fn a_score_ignores_its_batch<B: Backend + Clone>(backend: &B, rows: usize) {
    let (sequences, _) = corpus(rows);
    for settings in BRANCHES.map(small_settings) {
        let scorer = NetworkScorer::on(backend, &network(&settings, &sequences)).unwrap();
        let together = scorer.margins(&sequences).unwrap();
        assert_ne!(together.row(1), together.row(2));
        for (text, margin) in sequences.texts.iter().zip(together) {
            let alone = Sequences { texts: vec![text.clone()], ..sequences.clone() };
            assert_eq!(
                scorer.margins(&alone).unwrap()[(0, 0)].to_bits(),
                margin.to_bits(),
                "{text:?}"
            );
        }
    }
}

/// A step's bytes do not depend on what earlier, larger batches left in the workspaces.
pub fn steps_repeat_exactly<B: Backend + Clone>(backend: &B) {
    let (sequences, labels) = corpus(30);
    let examples = examples(&sequences, &labels);
    for settings in BRANCHES.map(small_settings) {
        let network = network(&settings, &sequences);
        let mut used = Trainer::new(backend, &settings, &network, &sequences, 0).unwrap();
        let mut fresh = Trainer::new(backend, &settings, &network, &sequences, 0).unwrap();
        used.step(&examples).unwrap();
        fresh.step(&examples).unwrap();
        assert_eq!(used.network().unwrap(), fresh.network().unwrap());

        let steady = Settings { spatial_dropout: 0.0, dropout: 0.0, ..settings };
        let mut used = Trainer::new(backend, &steady, &network, &sequences, 0).unwrap();
        used.step(&examples).unwrap();
        let network = used.network().unwrap();
        let mut fresh = Trainer::new(backend, &steady, &network, &sequences, 0).unwrap();
        assert_eq!(used.step(&examples[..5]).unwrap(), fresh.step(&examples[..5]).unwrap());
        assert!(used.read(Slot::Gradient).unwrap() == fresh.read(Slot::Gradient).unwrap());
    }
}

/// Batches of one text, of one token, and of no token at all.
pub fn survives_empty_and_lone_texts<B: Backend + Clone>(backend: &B) {
    let (sequences, labels) = corpus(8);
    for settings in BRANCHES.map(small_settings) {
        let network = network(&settings, &sequences);
        let mut trainer = Trainer::new(backend, &settings, &network, &sequences, 0).unwrap();
        trainer.step(&examples(&sequences, &labels)).unwrap();
        trainer.step(&[Example::real(&[7], &[Some(1.0)])]).unwrap();
        trainer
            .step(&[Example::real(&[], &[Some(1.0)]), Example::real(&[], &[Some(0.0)])])
            .unwrap();
        for (name, gradient) in network.names().iter().zip(trainer.read(Slot::Gradient).unwrap()) {
            let reads_tokens =
                ["lstm", "gru", "convolution"].iter().any(|part| name.starts_with(part));
            assert!(!reads_tokens || gradient.iter().all(|&part| part == 0.0), "{name}");
        }

        let scorer = NetworkScorer::on(backend, &trainer.network().unwrap()).unwrap();
        let nothing = Sequences { vectors: Vec::new(), texts: vec![Vec::new()], ..sequences };
        assert!(scorer.margins(&nothing).unwrap()[(0, 0)].is_finite());
        assert!(scorer.margins(&Sequences { texts: Vec::new(), ..nothing }).unwrap().is_empty());
    }
}
