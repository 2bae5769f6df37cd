<?php
namespace App\Mail;

use App\Models\User;
use App\Support\{Queue, Clock as Time};
require_once __DIR__ . '/helpers.php';

const RETRIES = 3;

/** Sends mail. */
#[Service]
class Mailer extends Transport implements Sender
{
    use Logs;
    public const FROM = 'shop';

    public function send(User $user): Receipt
    {
        $message = new Message($user);
        Queue::push($message);
        return $this->deliver(render($message));
    }
}

function render($message) {
    return '';
}
