//! The thread that talks to the broker, and connects again whenever it must.

use std::time::{Duration, Instant};

use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, DisconnectProperties, DisconnectReasonCode, Event, EventLoop,
    Filter, MqttOptions, Outgoing, Packet, PublishNoticeError, QoS, RetainForwardRule, StateError, SubscribeReasonCode,
};
use tokio::time::{sleep, timeout};

use crate::LARGEST_PAYLOAD;
use crate::hosts::State;
use crate::node::{Phase, Shared};
use crate::outbox::{Publication, Purpose};

/// How often the protocol's deadlines are looked at.
const TICK: Duration = Duration::from_millis(100);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A host hears its own heartbeats, so after this long without any event the connection is stuck.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const REQUESTS: usize = 4096;
/// How many publications the broker gets before their confirmations are awaited.
const BATCH: usize = 64;
/// Room for a packet's header and topic, within the largest packet that the broker takes.
const PACKET_OVERHEAD: usize = 1024;

/// Runs until the host has left, or the first connection has failed.
pub(crate) async fn run(shared: &Shared, options: MqttOptions) {
    let (client, events) = AsyncClient::new(options, REQUESTS);
    // The client's event loop must not be cancelled in mid-poll, so each of these goes on until the end.
    tokio::select! {
        () = listen(shared, &client, events) => {}
        () = talk_to_hosts(shared, &client) => {}
        () = publish(shared, &client) => {}
    }
}

fn filters(shared: &Shared) -> Vec<Filter> {
    let [hosts, links, mail] = shared.topics.filters(&shared.port.host);
    // Retained mail would come again with each connection.
    let live = |path, qos| Filter { retain_forward_rule: RetainForwardRule::Never, ..Filter::new(path, qos) };
    let own = [
        live(hosts, QoS::AtMostOnce),
        live(links, QoS::AtMostOnce),
        Filter { nolocal: true, ..live(mail, QoS::AtLeastOnce) },
    ];
    own.into_iter()
        .chain(shared.settings.percepts.iter().map(|route| Filter::new(&route.filter, QoS::AtLeastOnce)))
        .collect()
}

/// The library's own text may quote a whole packet.
fn describe(error: &ConnectionError) -> String {
    match error {
        ConnectionError::ConnectionRefused(
            ConnectReturnCode::NotAuthorized | ConnectReturnCode::BadUserNamePassword,
        ) => "it does not accept the user name and password".into(),
        ConnectionError::Io(error) => error.to_string(),
        ConnectionError::Timeout(_) => "it does not answer".into(),
        ConnectionError::MqttState(StateError::ConnectionAborted) => "it has closed the connection".into(),
        ConnectionError::NotConnAck(_) => "it does not speak MQTT 5".into(),
        other => other.to_string(),
    }
}

async fn listen(shared: &Shared, client: &AsyncClient, mut events: EventLoop) {
    let mut pause = FIRST_PAUSE;
    loop {
        let outcome = match timeout(LONGEST_SILENCE, events.poll()).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(Event::Incoming(packet)) => take_packet(shared, client, packet),
            Ok(Event::Outgoing(Outgoing::Disconnect)) if shared.node().is_leaving => return,
            Ok(Event::Outgoing(_)) => Ok(()),
            Err(error) => Err(describe(&error)),
        };
        let Err(cause) = outcome else { continue };
        events.clean();
        {
            let node = &mut *shared.node();
            match node.phase {
                Phase::Connecting | Phase::Refused(_) => return node.phase = Phase::Refused(cause),
                Phase::Connected => {
                    (node.phase, pause) = (Phase::Reconnecting(Instant::now()), FIRST_PAUSE);
                    node.hosts.reconnect();
                    shared.warn(&format!(
                        "the broker at {} is lost, and will be tried again: {cause}",
                        shared.settings.address
                    ));
                }
                Phase::Reconnecting(_) => pause = LONGEST_PAUSE.min(2 * pause),
            }
        }
        sleep(pause).await;
    }
}

fn take_packet(shared: &Shared, client: &AsyncClient, packet: Packet) -> Result<(), String> {
    match packet {
        Packet::Publish(publish) => shared.hear(&String::from_utf8_lossy(&publish.topic), &publish.payload),
        Packet::ConnAck(answer) => {
            let largest = answer.properties.and_then(|properties| properties.max_packet_size).unwrap_or(u32::MAX);
            shared.node().hosts.largest_payload =
                LARGEST_PAYLOAD.min((largest as usize).saturating_sub(PACKET_OVERHEAD));
            client.try_subscribe_many(filters(shared)).map_err(|error| error.to_string())?;
        }
        Packet::SubAck(answer) => {
            let mut verdicts = filters(shared).into_iter().zip(answer.return_codes);
            if let Some((filter, code)) = verdicts.find(|(_, code)| !matches!(code, SubscribeReasonCode::Success(_))) {
                return Err(format!("it refuses a subscription to {}: {code:?}", filter.path));
            }
            let node = &mut *shared.node();
            node.phase = Phase::Connected;
            node.hosts.reconnect();
            [&shared.news, &shared.publications].iter().for_each(|bell| bell.notify_one());
        }
        _ => {}
    }
    Ok(())
}

async fn talk_to_hosts(shared: &Shared, client: &AsyncClient) {
    loop {
        {
            let (node, now) = (&mut *shared.node(), Instant::now());
            if node.has_started {
                node.hosts.check(now);
                shared.pass_on(node);
            }
            match node.phase {
                Phase::Connected => {
                    let farewell = node.is_leaving.then(|| node.hosts.heartbeat(State::Left));
                    for (topic, payload) in node.hosts.outgoing(now).into_iter().chain(farewell) {
                        // The protocol repeats whatever is lost.
                        let _ = client.try_publish(shared.topics.name(&topic), QoS::AtMostOnce, false, payload);
                    }
                }
                _ if node.is_leaving => return,
                Phase::Reconnecting(since) if now - since >= shared.settings.host_timeout => {
                    node.outbox.fail_actions("the broker cannot be reached");
                }
                _ => {}
            }
            if node.is_leaving {
                break;
            }
        }
        let _ = timeout(TICK, shared.news.notified()).await;
    }
    let (reason_string, user_properties, server_reference) = Default::default();
    let forget_me =
        DisconnectProperties { session_expiry_interval: Some(0), reason_string, user_properties, server_reference };
    if client.try_disconnect_with_properties(DisconnectReasonCode::NormalDisconnection, forget_me).is_ok() {
        sleep(LONGEST_PAUSE).await;
    }
}

async fn publish(shared: &Shared, client: &AsyncClient) {
    loop {
        let notices: Vec<_> = {
            let node = shared.node();
            let hand_over = |publication: &Publication| match publication {
                _ if !publication.is_wanted() => Some(None),
                Publication { topic, payload, .. } => {
                    client.try_publish_tracked(topic, QoS::AtLeastOnce, false, payload.clone()).ok().map(Some)
                }
            };
            let count = if node.phase == Phase::Connected { BATCH } else { 0 };
            node.outbox.queue.iter().take(count).map_while(hand_over).collect()
        };
        if notices.is_empty() {
            let _ = timeout(LONGEST_PAUSE, shared.publications.notified()).await;
        }
        for notice in notices {
            let refusal = match if let Some(notice) = notice { notice.wait_async().await } else { Ok(()) } {
                Ok(()) => None,
                Err(PublishNoticeError::V5PubAck(reason)) => Some(reason),
                // The broker has forgotten the session, so this one and the rest are published again.
                Err(_) => break,
            };
            let Some(Publication { topic, purpose, .. }) = shared.node().outbox.pop() else { break };
            match (purpose, refusal.map(|reason| format!("the broker refuses a message on {topic}: {reason:?}"))) {
                (Purpose::Action(action), None) => action.succeed(),
                (Purpose::Action(action), Some(problem)) => action.fail(problem),
                (_, problem) => problem.iter().for_each(|problem| shared.warn(problem)),
            }
        }
    }
}
