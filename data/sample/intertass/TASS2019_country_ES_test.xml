<?xml version="1.0" encoding="UTF-8"?>
<tweets>
	<tweet>
		<tweetid>200000000000000061</tweetid>
		<user>1061</user>
		<content>Menudo atasco, no llego ni a las 10:30</content>
		<date>Tue Aug 23 12:01:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value></value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000062</tweetid>
		<user>1062</user>
		<content>La segunda parte es distinta, no sé si mejor</content>
		<date>Tue Aug 23 12:02:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value></value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000063</tweetid>
		<user>1063</user>
		<content>Acabo de llegar al pueblo</content>
		<date>Tue Aug 23 12:03:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value></value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000064</tweetid>
		<user>1064</user>
		<content>Qué rico estaba todo, @mesa_ejemplo</content>
		<date>Tue Aug 23 12:04:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value></value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000065</tweetid>
		<user>1065</user>
		<content>Se acabaron las vacacioneeees #Septiembre</content>
		<date>Tue Aug 23 12:05:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value></value></polarity>
		</sentiment>
	</tweet>
</tweets>
