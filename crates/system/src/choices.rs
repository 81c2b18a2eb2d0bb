//! The answers to the open choices of one move. The move is made again and again, until all have been given.

/// Each answer, and how many there are to that question.
#[derive(Default)]
pub(crate) struct Choices {
    answers: Vec<(u32, u32)>,
    position: usize,
}

impl Choices {
    /// Choices that have been made before.
    pub(crate) fn given(answers: &[u32]) -> Self {
        Choices { answers: answers.iter().map(|&answer| (answer, 0)).collect(), position: 0 }
    }

    pub(crate) fn choose(&mut self, count: u32) -> u32 {
        if count <= 1 {
            return 0;
        }
        if self.position == self.answers.len() {
            self.answers.push((0, count));
        }
        self.position += 1;
        self.answers[self.position - 1].0.min(count - 1)
    }

    /// How many questions the present attempt has asked so far.
    pub(crate) fn asked(&self) -> usize {
        self.position
    }

    /// The answers of the last attempt.
    pub(crate) fn answers(&self) -> impl ExactSizeIterator<Item = u32> {
        self.answers.iter().map(|&(answer, _)| answer)
    }

    /// Goes on to the next way of answering. If there is none, it is blank for the next move.
    pub(crate) fn advance(&mut self) -> bool {
        self.position = 0;
        while self.answers.pop_if(|(answer, count)| *answer + 1 == *count).is_some() {}
        self.answers.last_mut().map(|(answer, _)| *answer += 1).is_some()
    }
}
