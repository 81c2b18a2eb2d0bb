//! Two hosts, and a carrier between them that loses, repeats and reorders.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use conatus_system::{Arrival, Destination, Letter, News, Term};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hosts::{Event, Hosts};
use crate::topics::Topic;

const NAMES: [&str; 2] = ["a", "b"];
const TIMEOUT: Duration = Duration::from_secs(30);

struct Pair {
    hosts: [Hosts; 2],
    under_way: Vec<(usize, Topic, Vec<u8>)>,
    now: Instant,
}

fn start(side: usize, run: &str, buffer: usize, now: Instant) -> Hosts {
    let others = BTreeSet::from([NAMES[1 - side].to_owned()]);
    let mut hosts = Hosts::new([NAMES[side].into(), run.into()], Some(&others), (TIMEOUT, buffer), now);
    hosts.come_up();
    hosts
}

fn mail(number: usize) -> News {
    let (from, performative, content) = ("ann".into(), "tell".into(), number.into());
    News::Mail(Letter { from, to: None, performative, content, is_code: false, id: None, answers: None })
}

impl Pair {
    fn new(buffer: usize) -> Self {
        let now = Instant::now();
        Pair { hosts: [start(0, "a1", buffer, now), start(1, "b1", buffer, now)], under_way: Vec::new(), now }
    }

    fn send(&mut self, side: usize, news: &News) -> Result<(), String> {
        self.hosts[side].send(&Destination::Host(NAMES[1 - side].into()), news)
    }

    fn pass(&mut self, millis: u64) {
        self.now += Duration::from_millis(millis);
        for (side, hosts) in self.hosts.iter_mut().enumerate() {
            hosts.check(self.now);
            self.under_way
                .extend(hosts.outgoing(self.now).into_iter().map(|(topic, payload)| (1 - side, topic, payload)));
        }
    }

    fn deliver(&mut self, index: usize) {
        let (side, topic, payload) = &self.under_way[index];
        let heard = match topic {
            Topic::Host(host) => self.hosts[*side].hear_heartbeat(host, payload, self.now),
            _ => self.hosts[*side].hear_frame(NAMES[1 - side], payload, true, self.now),
        };
        heard.unwrap();
    }

    fn settle(&mut self) {
        for _ in 0..20 {
            self.under_way.clear();
            self.pass(1000);
            (0..self.under_way.len()).for_each(|index| self.deliver(index));
        }
    }

    fn news(&self, side: usize) -> Vec<News> {
        let news = self.hosts[side].events.iter().filter_map(|event| match event {
            Event::Arrival(Arrival::News(_, news)) => Some(news.clone()),
            _ => None,
        });
        news.collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn news_comes_once_and_in_order(moves in prop::collection::vec((0..12u8, any::<usize>()), 0..400)) {
        let (mut pair, mut sent) = (Pair::new(1000), [vec![News::Reset], vec![News::Reset]]);
        for (kind, number) in moves {
            let (side, index) = (number % 2, number.checked_rem(pair.under_way.len()));
            match (kind, index) {
                (0..=2, _) => {
                    sent[side].push(mail(sent[side].len()));
                    pair.send(side, sent[side].last().unwrap()).unwrap();
                }
                (3..=4, _) => pair.pass(if number % 16 == 0 { 40_000 } else { number as u64 % 700 }),
                (5, _) => pair.hosts[side].reconnect(),
                (6, Some(index)) => pair.deliver(index),
                (7, Some(index)) => _ = pair.under_way.remove(index),
                (_, Some(_)) => {
                    pair.deliver(0);
                    pair.under_way.remove(0);
                }
                (_, None) => {}
            }
        }
        pair.settle();
        prop_assert_eq!([pair.news(1), pair.news(0)], sent);
        prop_assert!(pair.hosts.iter().all(|hosts| hosts.debtors().count() == 0));
    }
}

#[test]
fn a_new_run_gets_the_census_and_the_unconfirmed_mail_but_no_replies() {
    let mut pair = Pair::new(100);
    let offer = News::Service { name: "tea".into(), provider: "ann".into(), offered: true };
    let News::Mail(letter) = mail(3) else { unreachable!() };
    let reply = News::Mail(Letter { answers: Some(Term::from("samid1/b1")), ..letter });
    for news in
        [News::Joined("ann".into()), News::Joined("bob".into()), offer.clone(), News::Left("bob".into()), mail(1)]
    {
        pair.send(0, &news).unwrap();
    }
    pair.settle();
    [mail(2), reply].iter().for_each(|news| pair.send(0, news).unwrap());
    pair.hosts[1] = start(1, "b2", 100, pair.now);
    pair.settle();
    assert_eq!(pair.news(1), [News::Reset, News::Joined("ann".into()), offer, mail(2)]);
    assert!(pair.hosts[0].events.contains(&Event::Arrival(Arrival::Lost("b".into()))));
}

#[test]
fn a_full_buffer_refuses_mail_and_makes_up_for_other_news() {
    let mut pair = Pair::new(3);
    (1..=2).for_each(|number| pair.send(0, &mail(number)).unwrap());
    assert!(pair.send(0, &mail(3)).unwrap_err().contains("is full"));
    pair.send(0, &News::Joined("ann".into())).unwrap();
    pair.settle();
    assert_eq!(pair.news(1), [News::Reset, mail(1), mail(2), News::Reset, News::Joined("ann".into())]);
}
