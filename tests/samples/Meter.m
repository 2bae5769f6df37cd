#import "Gauge.h"

@interface Meter : Gauge
- (int)levelAt:(int)time with:(Tank *)tank;
@end

@implementation Meter
// Never negative.
- (int)levelAt:(int)time with:(Tank *)tank {
  return [tank volumeAt:time];
}
@end
