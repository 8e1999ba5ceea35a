//! The push messages that wait to be sent. A room adds to the queue, and never waits for it.

use std::collections::{HashMap, VecDeque};
use std::mem;

use inarow_protocol::PlayerId;
use inarow_protocol::http::PushMessage;
use parking_lot::Mutex;
use tokio::sync::Notify;

const MAX_PLAYERS: usize = 10_000;
const MAX_MESSAGES_PER_PLAYER: usize = 32;

/// A queue of messages for each player, so that one player's retries delay nobody else.
#[derive(Default)]
pub(crate) struct PushQueue {
    waiting: Mutex<Waiting>,
    has_new_player: Notify,
}

#[derive(Default)]
struct Waiting {
    /// A player stays here until their last message has been sent.
    messages: HashMap<PlayerId, VecDeque<PushMessage>>,
    /// The players whose messages no task is sending yet.
    new_players: Vec<PlayerId>,
}

impl PushQueue {
    /// Queues a message. Returns `false`, and drops the message, if the queue or the player's share is full.
    pub(super) fn add(&self, player: &PlayerId, message: PushMessage) -> bool {
        let Waiting { messages, new_players } = &mut *self.waiting.lock();
        let has_space = messages.len() < MAX_PLAYERS;
        match messages.get_mut(player) {
            Some(queue) if queue.len() < MAX_MESSAGES_PER_PLAYER => queue.push_back(message),
            None if has_space => {
                messages.insert(player.clone(), [message].into());
                new_players.push(player.clone());
                self.has_new_player.notify_one();
            }
            _ => return false,
        }
        true
    }

    /// Waits for players who have new messages. For each, the caller must call [`Self::next`] until it gives `None`.
    pub(crate) async fn take_new_players(&self) -> Vec<PlayerId> {
        self.has_new_player.notified().await;
        mem::take(&mut self.waiting.lock().new_players)
    }

    /// Takes a player's oldest message.
    pub(crate) fn next(&self, player: &PlayerId) -> Option<PushMessage> {
        let messages = &mut self.waiting.lock().messages;
        let message = messages.get_mut(player)?.pop_front();
        if message.is_none() {
            messages.remove(player);
        }
        message
    }

    /// Whether no message is waiting or being sent.
    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.lock().messages.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::http::PushCause;

    use super::*;

    #[tokio::test]
    async fn one_player_cannot_fill_the_queue_and_many_cannot_overfill_it() {
        let queue = PushQueue::default();
        let message = PushMessage { what: PushCause::Turn, room: "A2Q6237WN7".parse().unwrap() };
        let player = |number: usize| number.to_string().parse::<PlayerId>().unwrap();
        let add = |number: &usize| queue.add(&player(*number), message);
        assert_eq!([0; 100].into_iter().filter(add).count(), MAX_MESSAGES_PER_PLAYER);
        assert_eq!((1..2 * MAX_PLAYERS).filter(add).count(), MAX_PLAYERS - 1);

        let drain = |player| std::iter::from_fn(|| queue.next(&player)).count();
        let sent: usize = queue.take_new_players().await.into_iter().map(drain).sum();
        assert_eq!(sent, MAX_MESSAGES_PER_PLAYER + MAX_PLAYERS - 1);
        assert!(queue.is_empty() && add(&0));
    }
}
