import 'dart:async';
import 'package:shop/store.dart';
import 'badge.dart';

/// Counts taps.
class Counter extends Widget {
  static const limit = 9;

  Counter({
    required this.start,
  }) : super();

  int get next => start + 1;

  @override
  Future<void> save(int value) async {
    if (value > limit) {
      await Store.write(value);
    }
  }
}

void main() {
  run(Counter());
}
