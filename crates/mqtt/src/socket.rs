//! A TCP connection that acknowledges at once what it reads.
//!
//! By default Mosquitto holds a small packet back until the one before is acknowledged, and Linux delays that by 40 ms.
//! Each ask between hosts would take that long.

use std::io::Result;
use std::pin::Pin;
use std::task::{Context, Poll};

use rumqttc::NetworkOptions;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub(crate) struct Socket(TcpStream);

pub(crate) async fn connect(address: String, options: NetworkOptions) -> Result<Socket> {
    let stream = rumqttc::default_socket_connect(address, options).await?;
    stream.set_nodelay(true).map(|()| Socket(stream))
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<Result<()>> {
        let outcome = Pin::new(&mut self.0).poll_read(context, buffer);
        // The kernel forgets the setting. If it cannot be set, only time is lost.
        #[cfg(target_os = "linux")]
        if outcome.is_ready() {
            let _ = self.0.set_quickack(true);
        }
        outcome
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
