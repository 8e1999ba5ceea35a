//! What players choose about themselves and each other: public names, challenges and blocks.

mod blocks;
mod challenges;
mod names;
