mod answers;
mod client;
mod live;
mod seeking;
mod serving;
mod snapshots;
