#include "studio/control/osc_input.h"

#include <arpa/inet.h>
#include <lo/lo.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "core/diagnostic.h"
#include "core/text.h"
#include "studio/window.h"

namespace kiln {
namespace {

// liblo's own server cannot be told to listen on one address only.
Descriptor boundSocket(const OscAddress& address) {
    const addrinfo wanted = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &found) != 0)
        fail("cannot listen for OSC: '{}' is not an IP address", address.host);
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned(found, freeaddrinfo);
    Descriptor socket(::socket(found->ai_family, found->ai_socktype | SOCK_CLOEXEC, 0));
    if (socket.number() < 0 || bind(socket.number(), found->ai_addr, found->ai_addrlen) != 0)
        fail("cannot listen for OSC on port {} of {}: {}", address.port, address.host, std::strerror(errno));
    return socket;
}

ControlMessage parseOscMessage(std::span<char> bytes) {
    constexpr size_t longestAddress = 256;
    const std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)> message(
        lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
    if (!message || bytes.front() != '/') return {};
    ControlMessage parsed{std::string(bytes.data(), strnlen(bytes.data(), longestAddress))};
    const char* types = lo_message_get_types(message.get());
    for (int i = 0; i < lo_message_get_argc(message.get()); ++i) {
        const auto type = static_cast<lo_type>(types[i]);
        if (type == LO_TRUE || type == LO_FALSE) parsed.values.push_back(type == LO_TRUE ? 1 : 0);
        if (!lo_is_numerical_type(type)) continue;
        // Arguments are aligned to only four bytes.
        lo_arg argument = {};
        std::memcpy(&argument, static_cast<const void*>(lo_message_get_argv(message.get())[i]),
                    lo_arg_size(type, &argument));
        const auto value = static_cast<double>(lo_hires_val(type, &argument));
        // The shortest decimal that is this float, so that 0.1 is written as 0.1.
        parsed.values.push_back(type == LO_FLOAT ? parseNumber(fmt::format("{}", argument.f)).value_or(value) : value);
    }
    return parsed;
}

}  // namespace

std::vector<ControlMessage> parseOscPacket(std::span<char> packet, int depth) {
    constexpr std::string_view bundleMark("#bundle\0", 8);
    constexpr size_t bundleHeader = 16;
    constexpr int deepest = 8;
    if (!std::string_view(packet.data(), packet.size()).starts_with(bundleMark)) return {parseOscMessage(packet)};
    if (packet.size() < bundleHeader || depth == deepest) return {ControlMessage()};
    std::vector<ControlMessage> messages;
    for (packet = packet.subspan(bundleHeader); !packet.empty();) {
        uint32_t size = 0;
        if (packet.size() < sizeof size) return {ControlMessage()};
        std::memcpy(&size, packet.data(), sizeof size);
        size = ntohl(size);
        if (size > packet.size() - sizeof size || size % 4 != 0) return {ControlMessage()};
        std::ranges::move(parseOscPacket(packet.subspan(sizeof size, size), depth + 1), std::back_inserter(messages));
        packet = packet.subspan(sizeof size + size);
    }
    return messages;
}

OscInput::OscInput(const OscAddress& address, ControlQueue& queue)
    : socket_(boundSocket(address)), queue_(queue), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

int OscInput::port() const {
    sockaddr_storage own = {};
    socklen_t size = sizeof own;
    getsockname(socket_.number(), reinterpret_cast<sockaddr*>(&own), &size);
    // It is in the same place in both kinds of address.
    return ntohs(reinterpret_cast<const sockaddr_in&>(own).sin_port);
}

void OscInput::serve(const std::stop_token& stop) const {
    // It reports that there is no connection, but it does end the wait.
    const std::stop_callback onStop(stop, [&] { shutdown(socket_.number(), SHUT_RD); });
    std::vector<char> packet(65536);
    while (!stop.stop_requested()) {
        const ssize_t size = recv(socket_.number(), packet.data(), packet.size(), 0);
        if (size <= 0) continue;
        for (ControlMessage& message : parseOscPacket(std::span(packet).first(size))) {
            message.time = Window::now();
            queue_.push(std::move(message));
        }
    }
}

}  // namespace kiln
