//! Plays one game of gomoku against whoever asks for a quick match, on the page or as another bot.
//!
//!     cargo run -p inarow-client --example bot -- localhost:8080

use inarow_client::protocol::{Cell, Preset};
use inarow_client::{Client, Error, View};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let address = std::env::args().nth(1).unwrap_or("localhost:8080".into());
    let end = play_game(&address).await?;
    println!("played as side {:?}: {:?}", end.side(), end.state.status.phase);
    Ok(())
}

pub(crate) async fn play_game(address: &str) -> Result<View, Error> {
    let client = Client::new(address)?.with_name("Rustbot").playing_as_program();
    let room = client.find_match(client.quick_rules(Preset::Gomoku).await?).await?;
    loop {
        let view = room.wait_for(|view| view.is_my_turn() || view.is_over()).await?;
        if view.is_over() {
            room.leave().await?;
            return Ok(view);
        }
        match room.play(&view, choose_cell(&view)).await {
            // The game changed while the bot was thinking, so loop and read the board again.
            Err(error) if error.is_outdated() => {}
            result => result?,
        }
    }
}

/// Returns the first free cell, scanning row by row. Replace this function with your own strategy.
fn choose_cell(view: &View) -> Cell {
    let rules = &view.state.rules;
    (0..rules.rows())
        .flat_map(|row| (0..rules.cols()).map(move |col| Cell { row, col }))
        .find(|&cell| view.can_mark(cell))
        .expect("a running game has a free cell")
}
