//! How a search numbers the identifiers of messages, for as long as no program reads their numbers.
//!
//! A new one gets the least number that is free, so that a dialogue which repeats comes back to a state. The number
//! also tells which agent made it. In a run each agent counts for itself, so there two agents' numbers can be equal.

use conatus_engine::image::Image;
use conatus_engine::{ASYNCHRONOUS, Message, Parcel, Result, SYNCHRONOUS};

use crate::Terms;
use crate::roster::Seat;

/// A number's remainder by this is the seat of its maker.
const SEATS: u32 = 1 << 16;

/// Whether a program spells an identifier out, and so can tell the true numbers.
pub(crate) fn is_any_spelt(image: Image<'_>) -> bool {
    let is_number = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    let is_identifier = |text: &[u8]| {
        [SYNCHRONOUS, ASYNCHRONOUS].iter().any(|start| text.strip_prefix(start.as_bytes()).is_some_and(is_number))
    };
    image.symbols().any(|symbol| is_identifier(image.symbol_text(symbol)))
}

/// Takes a number that is not among the others.
pub(crate) fn take_number(taken: &mut Vec<u32>, maker: Seat) -> u32 {
    let mut number = maker.0 % SEATS;
    while taken.contains(&number) {
        number = number.wrapping_add(SEATS);
    }
    taken.push(number);
    number
}

fn is_made_by(number: u32, seat: Seat) -> bool {
    number % SEATS == seat.0 % SEATS
}

/// Whether a message is a reply to an ask that its receiver did not make. Only the true numbers tell what it answers.
pub(crate) fn is_stray_reply(terms: &mut Terms, message: Parcel<'_>, receiver: Seat) -> Result<bool> {
    let message = terms.import(message)?;
    let id = Message::unpack(terms, message).answers;
    let Some(digits) = terms.spelling_of(id).strip_prefix(SYNCHRONOUS.as_bytes()) else { return Ok(false) };
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    Ok(!(terms.is_ticket(id) && number.is_some_and(|number| is_made_by(number, receiver))))
}
