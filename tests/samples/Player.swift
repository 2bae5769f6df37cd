import Foundation

let maxVolume = 11

/// Plays tracks.
@MainActor
class Player: Device {
    static let shared = Player()

    init(volume: Int) {
        let level = clamp(volume)
    }

    func play(
        track: Track
    ) -> Bool {
        return engine.start(track)
    }
}

protocol Source {
    func next() -> Track
}

extension Player {
    var title: String {
        return describe()
    }
}

typealias Tracks = [Track]
